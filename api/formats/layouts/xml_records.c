#include "api/formats/layouts/xml_records.h"

#include "api/formats/line.h"

#include <expat.h>
#include <limits.h>

enum { MOST_DEPTH = 16, RECORD_DEPTH = 1 };

/* No attribute can have this name. */
#define LINE_KEY "#line"

typedef struct {
    Draft *draft;
    const XmlFormat *format;
    XML_Parser parser;
    json_t *holder;           /* of the record at hand */
    json_t *open[MOST_DEPTH]; /* NULL for the root, and for what is skipped */
    size_t depth;
    bool stopped;
} Records;

bool xml_recognises(Text text) {
    static const char SPACES_AND_MARKS[] = " \t\r\n\xef\xbb\xbf\xfe\xff"; /* and the NUL at their end */
    while (text.size && memchr(SPACES_AND_MARKS, text.data[0], sizeof SPACES_AND_MARKS)) {
        text = text_after(text, 1);
    }
    return text_starts_with(text, "<");
}

static Line current_line(const Records *records) {
    return (Line){(uint32_t)XML_GetCurrentLineNumber(records->parser), records->draft->reader->problem};
}

static void go_on_if(Records *records, bool holds) {
    if (!holds || records->draft->failed) {
        records->stopped = true;
        XML_StopParser(records->parser, XML_FALSE);
    }
}

static bool is_kept(const Records *records, const char *name) {
    return words_include(records->format->elements, (Text){name, strlen(name)});
}

static json_t *begin_element(const Records *records, const char *name, const XML_Char **attributes) {
    Draft *draft = records->draft;
    json_t *parent = records->open[records->depth - 1];
    json_t *element = NULL;
    if (records->depth == RECORD_DEPTH && is_kept(records, name)) {
        element = draft_put(draft, records->holder, "record", json_object());
        draft_put(draft, element, LINE_KEY, json_integer(current_line(records).number));
    } else if (parent && is_kept(records, name) && !json_is_string(json_object_get(parent, name))) {
        element = draft_add_under(draft, parent, name, json_object());
    }
    for (; element && *attributes; attributes += 2) {
        draft_put(draft, element, attributes[0], json_string_nocheck(attributes[1]));
    }
    return element;
}

static void on_start(void *context, const XML_Char *name, const XML_Char **attributes) {
    Records *records = context;
    const char *root = records->format->root;
    if (records->depth == MOST_DEPTH) {
        const Line line = current_line(records);
        go_on_if(records, line_fail(&line, PROBLEM_BAD_MAP, "the XML nests more than %d deep.", MOST_DEPTH));
    } else if (!records->depth && strcmp(name, root) != 0) {
        const Line line = current_line(records);
        go_on_if(records, line_fail(&line, PROBLEM_BAD_MAP, "the XML's root is <%s>. It must be <%s>.", name, root));
    } else {
        records->open[records->depth] = records->depth ? begin_element(records, name, attributes) : NULL;
        records->depth++;
        go_on_if(records, true);
    }
}

static void on_end(void *context, const XML_Char *name) {
    Records *records = context;
    if (!records->stopped && --records->depth == RECORD_DEPTH && records->open[RECORD_DEPTH]) {
        const Field root = field_root(NULL, records->draft->reader->problem);
        const Field record = {records->open[RECORD_DEPTH], &root, name, 0, root.problem};
        go_on_if(records, records->format->take(records->format->context, &record) || xml_blame_record(&record));
    }
}

static void on_doctype(void *context, const XML_Char *name, const XML_Char *system_id, const XML_Char *public_id,
                       int has_subset) {
    (void)system_id, (void)public_id, (void)has_subset;
    const Line line = current_line(context);
    go_on_if(context, line_fail(&line, PROBLEM_BAD_MAP, "<!DOCTYPE %s> could declare entities. Remove it.", name));
}

static bool explain(const Records *records) {
    const enum XML_Error error = XML_GetErrorCode(records->parser);
    const Line line = current_line(records);
    const bool in_bytes = error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING;
    return error == XML_ERROR_NO_MEMORY
               ? problem_no_memory(line.problem)
               : line_fail(&line, PROBLEM_BAD_MAP, "this is not XML (%s).%s", XML_ErrorString(error),
                           in_bytes ? " Save it as UTF-8, and say so in its first line." : "");
}

bool xml_read_records(Draft *draft, Text text, const XmlFormat *format) {
    Problem *problem = draft->reader->problem;
    if (text.size > INT_MAX / 2) {
        return problem_set(problem, PROBLEM_TOO_LARGE, "An XML file may have %d bytes.", INT_MAX / 2);
    }
    Records records = {.draft = draft, .format = format, .holder = draft_table(draft)};
    /* expat works on a copy. */
    records.parser = draft_charge(draft, text.size) ? XML_ParserCreate(NULL) : NULL;
    if (!records.parser) {
        return problem_no_memory(problem);
    }
    XML_SetUserData(records.parser, &records);
    XML_SetElementHandler(records.parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(records.parser, on_doctype);
    const bool parsed = XML_Parse(records.parser, text.data, (int)text.size, XML_TRUE) == XML_STATUS_OK;
    const bool read = !records.stopped && (parsed || explain(&records));
    XML_ParserFree(records.parser);
    return read;
}

bool xml_blame_record(const Field *record) {
    const Line line = {(uint32_t)json_integer_value(json_object_get(record->value, LINE_KEY)), record->problem};
    return line_fail(&line, line.problem->code, "%s", line.problem->detail);
}
