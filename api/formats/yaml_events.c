#include "api/formats/yaml_events.h"

#include "api/formats/text_file.h"

enum { MOST_DEPTH = 16 };

bool yaml_events_open(YamlEvents *events, Text text, Problem *problem) {
    *events = (YamlEvents){.text = text_without_bom(text), .line.problem = problem};
    if (!yaml_parser_initialize(&events->parser)) {
        return problem_no_memory(problem);
    }
    yaml_parser_set_input_string(&events->parser, (const unsigned char *)events->text.data, events->text.size);
    do {
        if (!yaml_events_advance(events)) {
            return false;
        }
    } while (yaml_events_at(events, YAML_STREAM_START_EVENT) || yaml_events_at(events, YAML_DOCUMENT_START_EVENT));
    return true;
}

void yaml_events_close(YamlEvents *events) {
    yaml_event_delete(&events->event);
    yaml_parser_delete(&events->parser);
}

bool yaml_events_advance(YamlEvents *events) {
    const yaml_parser_t *state = &events->parser;
    yaml_event_delete(&events->event);
    if (yaml_parser_parse(&events->parser, &events->event)) {
        events->line.number = (uint32_t)events->event.start_mark.line + 1;
        return true;
    }
    if (state->error == YAML_MEMORY_ERROR || !state->problem) {
        return problem_no_memory(events->line.problem);
    }
    const bool in_bytes = state->error == YAML_READER_ERROR;
    events->line.number =
        in_bytes ? line_at(events->text, state->problem_offset) : (uint32_t)state->problem_mark.line + 1;
    return line_fail(&events->line, PROBLEM_BAD_MAP, "this is not YAML (%s).%s", state->problem,
                     in_bytes ? " Save it as UTF-8 text." : "");
}

Text yaml_events_scalar(const YamlEvents *events) {
    if (yaml_events_at(events, YAML_SCALAR_EVENT)) {
        return (Text){(const char *)events->event.data.scalar.value, events->event.data.scalar.length};
    }
    const char *sign = yaml_events_at(events, YAML_ALIAS_EVENT)            ? "*alias"
                       : yaml_events_at(events, YAML_SEQUENCE_START_EVENT) ? "[...]"
                                                                           : "{...}";
    return (Text){sign, strlen(sign)};
}

bool yaml_events_check_key(const YamlEvents *events) {
    const Text name = yaml_events_scalar(events);
    return (yaml_events_at(events, YAML_SCALAR_EVENT) && !text_equals(name, "<<")) ||
           line_fail(&events->line, PROBLEM_BAD_VALUE, "\"%s\" cannot be a key here. Write each key out.", name.data);
}

bool yaml_events_check_depth(const YamlEvents *events, int32_t depth) {
    return depth <= MOST_DEPTH ||
           line_fail(&events->line, PROBLEM_BAD_MAP, "the YAML nests more than %d deep.", MOST_DEPTH);
}

bool yaml_events_read_end(YamlEvents *events) {
    while (yaml_events_advance(events)) {
        if (yaml_events_at(events, YAML_STREAM_END_EVENT)) {
            return true;
        }
        if (!yaml_events_at(events, YAML_DOCUMENT_START_EVENT) && !yaml_events_at(events, YAML_DOCUMENT_END_EVENT) &&
            yaml_events_scalar(events).size) {
            return line_fail(&events->line, PROBLEM_BAD_VALUE, "a second YAML document begins. Send only the map's.");
        }
    }
    return false;
}

void yaml_events_blame_no_break_space(YamlEvents *events) {
    static const char AFTER_COLON[] = ":\xc2\xa0";
    const char *space = memmem(events->text.data, events->text.size, AFTER_COLON, strlen(AFTER_COLON));
    if (space && events->line.problem->code != PROBLEM_NO_MEMORY) {
        events->line.number = line_at(events->text, (size_t)(space - events->text.data));
        line_fail(&events->line, PROBLEM_BAD_MAP, "a no-break space follows the colon. Type an ordinary space there.");
    }
}
