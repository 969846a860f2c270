/* Writes a canvas out. A lack of memory shows in the buffer's `failed`. */
#pragma once

#include "api/buffer.h"
#include "api/picture/canvas.h"

void encode_text(const Canvas *canvas, Buffer *out);
void encode_png(const Canvas *canvas, Buffer *out);
