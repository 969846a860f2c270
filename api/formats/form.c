#include "api/formats/form.h"

#define DELIMITER "--------------------------5f3a1c7e9b2d4086"

void form_add(Buffer *form, const char *name, Text content) {
    buffer_add_format(form,
                      DELIMITER "\r\nContent-Disposition: form-data; name=\"%s\"; filename=\"file\"\r\n"
                                "Content-Type: application/octet-stream\r\n\r\n",
                      name);
    buffer_add(form, content.data, content.size);
    buffer_add_text(form, "\r\n");
}

void form_close(Buffer *form) {
    buffer_add_text(form, DELIMITER "--\r\n");
}

Buffer form_of_map(Text yaml, Text image) {
    Buffer form = {0};
    form_add(&form, "yaml", yaml);
    form_add(&form, "image", image);
    form_close(&form);
    return form;
}
