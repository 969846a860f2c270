#include "api/formats/tally.h"

#include <stdarg.h>
#include <stdio.h>

enum { WARNINGS_OF_A_KIND = 3 };

void tally_warn(Tally *tally, const char *kind, const char *format, ...) {
    TallyRow *row = tally->rows;
    while (row < &tally->rows[TALLY_KINDS - 1] && row->kind && strcmp(row->kind, kind) != 0) {
        row++;
    }
    row->kind = kind;
    if (row->count++ < WARNINGS_OF_A_KIND) {
        char text[sizeof tally->reader->problem->detail];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        reader_warn(tally->reader, "%s", text);
    }
}

void tally_end(const Tally *tally) {
    for (const TallyRow *row = tally->rows; row < tally->rows + TALLY_KINDS; row++) {
        if (row->count > WARNINGS_OF_A_KIND) {
            reader_warn(tally->reader, "There are %zu more %s.", row->count - WARNINGS_OF_A_KIND, row->kind);
        }
    }
}
