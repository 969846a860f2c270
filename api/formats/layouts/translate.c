#include "api/formats/layouts/translate.h"

#include "api/formats/layouts/lif.h"
#include "api/formats/layouts/nav2_graph.h"
#include "api/formats/layouts/opentcs.h"
#include "api/formats/layouts/rmf_graph.h"

bool layout_file_recognises(const json_t *root, Text text) {
    return root ? lif_recognises(root) || nav2_graph_recognises(root) || rmf_graph_recognises_json(root)
                : opentcs_recognises(text) || rmf_graph_recognises(text);
}

json_t *layout_file_translate(json_t *root, Text text, const Reader *reader) {
    if (!root) {
        return opentcs_recognises(text) ? opentcs_translate(text, reader) : rmf_graph_translate(text, reader);
    }
    if (lif_recognises(root)) {
        return lif_translate(root, reader);
    }
    return nav2_graph_recognises(root) ? nav2_graph_translate(root, reader) : rmf_graph_translate_json(root, reader);
}
