#include "api/formats/multipart.h"

#include "api/formats/text_file.h"

enum { MOST_PREAMBLE = 4096, MOST_DELIMITER = 256 };

bool multipart_open(Text body, Multipart *form) {
    for (Text rest = {body.data, body.size < MOST_PREAMBLE ? body.size : MOST_PREAMBLE}; rest.size;) {
        const Text line = text_split(&rest, '\n');
        if (text_starts_with(line, "--") && line.size <= MOST_DELIMITER && text_starts_in_any_case(rest, "content-")) {
            form->delimiter = text_trim(line);
            form->line_end = line.data[line.size - 1] == '\r' ? "\r\n" : "\n";
            form->rest = text_after(body, (size_t)(line.data - body.data) + form->delimiter.size);
            return true;
        }
    }
    return false;
}

bool multipart_is_over(const Multipart *form) {
    return text_starts_with(form->rest, "--");
}

/* Removes what comes before the first semicolon that is not in quotes. */
static Text next_parameter(Text *header) {
    size_t size = 0;
    for (bool quoted = false; size < header->size && (quoted || header->data[size] != ';'); size++) {
        quoted ^= header->data[size] == '"';
    }
    const Text parameter = {header->data, size};
    *header = text_after(*header, size + (size < header->size));
    return parameter;
}

static void read_disposition(Text header, FormPart *part) {
    while (header.size) {
        Text value = next_parameter(&header);
        const Text key = text_trim(text_split(&value, '='));
        value = text_trim(value);
        if (value.size >= 2 && value.data[0] == '"' && value.data[value.size - 1] == '"') {
            value = (Text){value.data + 1, value.size - 2};
        }
        if (text_equals_in_any_case(key, "name")) {
            part->name = value;
        }
        part->is_file |= text_starts_in_any_case(key, "filename");
    }
}

/* Whether a delimiter ends here, or only something that begins like one. */
static bool ends_delimiter(Text rest) {
    while (text_starts_with(rest, " ") || text_starts_with(rest, "\t")) {
        rest = text_after(rest, 1);
    }
    return text_starts_with(rest, "--") || text_starts_with(rest, "\r\n") || text_starts_with(rest, "\n");
}

/* Removes all up to the next delimiter. The line end before that is not the part's. */
static bool take_part(Multipart *form, Text *whole) {
    char needle[MOST_DELIMITER + sizeof "\r\n"];
    memcpy(stpcpy(needle, form->line_end), form->delimiter.data, form->delimiter.size);
    const size_t size = strlen(form->line_end) + form->delimiter.size;
    *whole = form->rest;
    do {
        const char *found = memmem(form->rest.data, form->rest.size, needle, size);
        if (!found) {
            return false;
        }
        whole->size = (size_t)(found - whole->data);
        form->rest = text_after(form->rest, (size_t)(found - form->rest.data) + size);
    } while (!ends_delimiter(form->rest));
    return true;
}

bool multipart_next(Multipart *form, FormPart *part, Problem *problem) {
    Text rest;
    if (!take_part(form, &rest)) {
        return problem_set(problem, PROBLEM_BAD_MAP, "The form ends without its closing boundary. Was it cut short?");
    }
    *part = (FormPart){.name = {"", 0}};
    text_split(&rest, '\n');
    for (Text header = text_trim(text_split(&rest, '\n')); header.size; header = text_trim(text_split(&rest, '\n'))) {
        if (text_equals_in_any_case(text_trim(text_split(&header, ':')), "content-disposition")) {
            read_disposition(header, part);
        }
    }
    part->content = rest;
    return part->name.size ||
           problem_set(problem, PROBLEM_BAD_MAP,
                       "A part of the form has no name. Give each a Content-Disposition header with one.");
}
