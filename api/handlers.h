/* The readers and writers that the table of endpoints names. */
#pragma once

#include "api/call.h"
#include "api/field.h"

/* maps.c */
bool read_delta(Call *call, json_t *body);
void write_delta(Call *call);
bool read_traffic(Call *call, json_t *body);
void write_traffic(Call *call);
void write_new_traffic(Call *call);
void write_upload(Call *call);
void write_summary(Call *call);
void write_map_list(Call *call);
size_t size_of_map_list(const Call *call);
void write_export(Call *call);
size_t size_of_export(const Call *call);

/* entries.c */
bool read_entry(Call *call, json_t *body);
void write_entry(Call *call);
size_t size_of_entry(const Call *call);
void write_entries(Call *call);
size_t size_of_entries(const Call *call);
bool call_fail_no_entry(Call *call);

/* refusal.c: turns a command's status into the call's problem. */
void explain_effects(Call *call);

/* Pictures. */
void write_picture_text(Call *call);
void write_picture_png(Call *call);
size_t size_of_picture_text(const Call *call);
size_t size_of_picture_png(const Call *call);

/* cells.c */
void write_frame(Call *call);
size_t size_of_frame(const Call *call);
void write_cells(Call *call);
size_t size_of_cells(const Call *call);

/* searches.c */
bool read_watch(Call *call, json_t *body);
void write_search(Call *call);
size_t size_of_search(const Call *call);

/* console_files.c */
void write_console_file(Call *call);

/* reports.c */
bool begin_report(Call *call, ReportKind kind);
bool read_open(Call *call, json_t *body);
bool read_position(Call *call, json_t *body);
bool read_goal(Call *call, json_t *body);
bool read_hold(Call *call, json_t *body);
bool read_look(Call *call, json_t *body);
bool read_close(Call *call, json_t *body);
bool read_batch(Call *call, json_t *body);

/* plans.c */
bool read_plan(Call *call, json_t *body);
void write_plan(Call *call);
size_t size_of_plan(const Call *call);

/* matrices.c */
bool read_matrix(Call *call, json_t *body);
void write_matrix(Call *call);
size_t size_of_matrix(const Call *call);

/* answers.c */

/* Says why a report was refused. `place` is where the place that the status is about stood in the body, and `object`
 * holds the vehicle. */
void explain_report(const Call *call, const Report *report, Status status, bool at_goal, const Field *object,
                    const Field *place);
void write_answer(Call *call);
void write_batch(Call *call);
void write_routes(Call *call);
size_t size_of_routes(const Call *call);

/* Opens an object with the map's version and a comma. */
void write_version(Call *call);

/* Writes `"routes":[...]` with the answers that are news, and ends the object. */
void write_news(Call *call);

/* service.c */
void write_about(Call *call);
void write_ok(Call *call);
void write_openapi(Call *call);
void write_openapi_json(Call *call);
size_t size_of_openapi_json(const Call *call);
void write_metrics_type(Call *call);
