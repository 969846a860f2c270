/* A multipart/form-data body, held whole. Its first delimiter tells the boundary, so no Content-Type is needed. */
#pragma once

#include "api/problem.h"

typedef struct {
    Text rest; /* after the latest delimiter's boundary */
    Text delimiter;
    const char *line_end;
} Multipart;

typedef struct {
    Text name, content;
    bool is_file;
} FormPart;

/* False if the body is no form. */
bool multipart_open(Text body, Multipart *form);

bool multipart_is_over(const Multipart *form);
bool multipart_next(Multipart *form, FormPart *part, Problem *problem);
