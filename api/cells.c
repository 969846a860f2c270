/* GET .../frame and .../cells: a map in the parts that a viewer needs, however large it is. */
#include "api/entry_json.h"
#include "api/formats/export.h"
#include "api/handlers.h"
#include "api/picture/part.h"

enum { MOST_SAMPLES = 1 << 20, USUAL_SIDE = 1024, CELLS_PER_BYTE_OF_WORK = 8, SAMPLE_BYTES = 8, LANDING_BYTES = 64 };
enum { FLAG_BLOCK = 1, FLAG_KEEPOUT = 2, FLAG_SLOW = 4 };

/* Of a square of cells. */
typedef struct {
    uint32_t cells, walls, unknown;
    uint16_t weight, flags;
} Sample;

typedef struct {
    Rect part;
    int32_t step, width, height;
    Sample *samples;
} Sampled;

typedef struct {
    Buffer *out;
    uint32_t values[4];
    size_t length, written;
} RunWriter;

void write_frame(Call *call) {
    call->reply.etag = call->effects.version;
    export_write_frame(&call->reply.body, call->effects.grid->frame);
    buffer_add_text(&call->reply.body, "\n");
}

size_t size_of_frame(const Call *call) {
    const Frame *frame = call->effects.grid->frame;
    return frame->graph ? frame->graph->text_size : frame->landing_count * LANDING_BYTES;
}

static void sample_add(Sample *sample, CellState state, uint16_t speed, uint32_t cells) {
    const bool is_wall = state.layout & LAYOUT_WALL;
    const bool is_keepout = state.keepout == KEEPOUT_FORBIDDEN;
    const uint16_t weight = is_wall || is_keepout ? WEIGHT_PLAIN : cell_weight(state);
    sample->cells += cells;
    sample->walls += is_wall ? cells : 0;
    sample->unknown += !is_wall && (state.layout & LAYOUT_UNKNOWN) ? cells : 0;
    sample->weight = weight > sample->weight ? weight : sample->weight;
    sample->flags |= (uint16_t)((state.block && !is_wall ? FLAG_BLOCK : 0) | (is_keepout ? FLAG_KEEPOUT : 0) |
                                (speed ? FLAG_SLOW : 0));
}

/* How many cells from `at` on are alike in that row of a tile, up to `most`. */
static int32_t count_alike(const uint16_t *tile, int32_t at, int32_t most) {
    int32_t count = 1;
    while (count < most && tile[at + count] == tile[at]) {
        count++;
    }
    return count;
}

static void sample_tile(const Sampled *sampled, const Grid *grid, TileIndex index) {
    const Rect part = sampled->part;
    const Rect area = rect_intersection(tile_rect(index), part);
    const uint16_t *tiles[GRID_LAYERS];
    const uint16_t *used[GRID_LAYERS];
    size_t used_count = 0;
    for (size_t i = 0; i < GRID_LAYERS; i++) {
        tiles[i] = layer_tile(grid->layers[i], index);
        used[used_count] = tiles[i];
        used_count += !layer_tile_is_blank(grid->layers[i], index);
    }
    for (Cell cell = {area.x0, area.y0}; cell.y <= area.y1; cell = (Cell){area.x0, cell.y + 1}) {
        Sample *row = sampled->samples + (size_t)((cell.y - part.y0) / sampled->step) * (size_t)sampled->width;
        while (cell.x <= area.x1) {
            const int32_t at = tile_offset_of(cell);
            const int32_t column = (cell.x - part.x0) / sampled->step;
            int32_t count = min_i32(area.x1 + 1, part.x0 + (column + 1) * sampled->step) - cell.x;
            for (size_t i = 0; i < used_count; i++) {
                count = count_alike(used[i], at, count);
            }
            const CellState state = {tiles[GRID_LAYOUT][at], tiles[GRID_BLOCKS][at], tiles[GRID_COSTS][at],
                                     tiles[GRID_KEEPOUT][at]};
            sample_add(&row[column], state, tiles[GRID_SPEEDS][at], (uint32_t)count);
            cell.x += count;
        }
    }
}

static void end_run(RunWriter *writer) {
    if (writer->length) {
        buffer_add(writer->out, ",", writer->written++ > 0);
        buffer_add_number(writer->out, writer->length);
        for (size_t i = 0; i < COUNT_OF(writer->values); i++) {
            buffer_add_text(writer->out, ",");
            buffer_add_number(writer->out, writer->values[i]);
        }
    }
    writer->length = 0;
}

/* Rounded up, so that one wall among many cells still shows. */
static uint32_t per_cent(uint64_t part, uint64_t whole) {
    return part ? (uint32_t)((part * 100 + whole - 1) / whole) : 0;
}

static void write_sample(RunWriter *writer, const Sample *sample) {
    const uint32_t values[] = {per_cent(sample->walls, sample->cells), per_cent(sample->unknown, sample->cells),
                               sample->weight * 100U / WEIGHT_PLAIN, sample->flags};
    if (memcmp(values, writer->values, sizeof values) != 0) {
        end_run(writer);
        memcpy(writer->values, values, sizeof values);
    }
    writer->length++;
}

static bool plan_samples(const Call *call, Sampled *sampled, Problem *problem) {
    const Query *query = &call->query;
    if (!choose_part(call->effects.grid->frame, query, &sampled->part, problem)) {
        return false;
    }
    const int32_t across = sampled->part.x1 - sampled->part.x0;
    const int32_t down = sampled->part.y1 - sampled->part.y0;
    sampled->step =
        query->scale > 0 ? max_i32(1, (int32_t)lround(1 / query->scale)) : max_i32(across, down) / USUAL_SIDE + 1;
    sampled->width = across / sampled->step + 1;
    sampled->height = down / sampled->step + 1;
    return (int64_t)sampled->width * sampled->height <= MOST_SAMPLES ||
           problem_set(problem, PROBLEM_TOO_LARGE,
                       "That is %d x %d samples, over the limit of %d. Choose a smaller rect or scale.", sampled->width,
                       sampled->height, MOST_SAMPLES);
}

static void write_floor(Call *call, RunWriter *writer) {
    Sampled sampled = {0};
    if (!plan_samples(call, &sampled, &call->problem)) {
        return;
    }
    const size_t count = (size_t)sampled.width * (size_t)sampled.height;
    sampled.samples = budget_allocate_zeros(call->budget, count, sizeof(Sample));
    if (!sampled.samples) {
        problem_no_memory(&call->problem);
        return;
    }
    const TileIndex first = tile_index_of((Cell){sampled.part.x0, sampled.part.y0});
    const TileIndex last = tile_index_of((Cell){sampled.part.x1, sampled.part.y1});
    for (int32_t row = first.row; row <= last.row; row++) {
        for (int32_t column = first.column; column <= last.column; column++) {
            sample_tile(&sampled, call->effects.grid, (TileIndex){column, row});
        }
    }
    buffer_add_format(writer->out, "\"width\":%d,\"height\":%d,\"step\":%d,\"runs\":[", sampled.width, sampled.height,
                      sampled.step);
    for (size_t i = 0; i < count; i++) {
        write_sample(writer, &sampled.samples[i]);
    }
    budget_free(sampled.samples);
}

static void write_elements(const Call *call, RunWriter *writer) {
    const Grid *grid = call->effects.grid;
    const uint32_t count = graph_element_count(grid->frame->graph);
    roster_write(writer->out, grid, ROSTER_AREAS, call->command.now_ms);
    buffer_add_format(writer->out, ",\"width\":%u,\"height\":1,\"step\":1,\"runs\":[", count);
    for (uint32_t i = 0; i < count; i++) {
        CellState state = grid_state(grid, element_cell(i));
        Sample sample = {0};
        state.cost = state.cost ? state.cost : grid_uploaded_weight(grid, element_cell(i));
        sample_add(&sample, state, 0, 1);
        write_sample(writer, &sample);
    }
}

void write_cells(Call *call) {
    RunWriter writer = {.out = &call->reply.body};
    write_version(call);
    if (call->effects.grid->frame->graph) {
        write_elements(call, &writer);
    } else {
        write_floor(call, &writer);
    }
    end_run(&writer);
    buffer_add_text(writer.out, "]}\n");
}

size_t size_of_cells(const Call *call) {
    const Grid *grid = call->effects.grid;
    Sampled sampled = {0};
    Problem unused;
    if (grid->frame->graph) {
        return (size_t)graph_element_count(grid->frame->graph) * SAMPLE_BYTES + roster_json_size(grid, ROSTER_AREAS);
    }
    return plan_samples(call, &sampled, &unused) ? (size_t)sampled.width * (size_t)sampled.height * SAMPLE_BYTES +
                                                       rect_cells(sampled.part) / CELLS_PER_BYTE_OF_WORK
                                                 : 0;
}
