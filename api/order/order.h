/* A route as a VDA 5050 order, all of it base. */
#pragma once

#include "api/call.h"

/* Writes the call's reply, or sets its problem. */
void order_write(Call *call, const Route *route);

/* About how many bytes that takes. */
size_t order_size(const Route *route);
