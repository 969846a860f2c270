/* Reads an XML file as records: the children of its root, one at a time. */
#pragma once

#include "api/field.h"
#include "api/formats/layouts/draft.h"

typedef struct {
    const char *root;
    const char *elements; /* split by ", "; any other is skipped, with all that it holds */
    /* A record's key is its element's name. Its value is an object with the attributes as strings, and with an array
     * for each name among its children. A problem gets the record's line. */
    bool (*take)(void *context, const Field *record);
    void *context;
} XmlFormat;

/* Whether its first sign is '<', in UTF-16 too. */
bool xml_recognises(Text text);

/* Refuses a document type, and so every entity but XML's own. */
bool xml_read_records(Draft *draft, Text text, const XmlFormat *format);

/* Adds a record's line to the problem that is set. Returns false. */
bool xml_blame_record(const Field *record);
