/* Work that may take long. The planner starts no threads: it queues jobs, and its host runs them where it likes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Job Job;
struct Job {
    /* On any thread, one at a time. Works until it is done (true) or `*work` is used up. A unit is about one node. */
    bool (*run)(Job *job, int64_t *work);
    /* On the home thread after a run that did not end, optional. False: the job queues itself again when it can. */
    bool (*may_resume)(Job *job);
    /* On the home thread, once, after the last run. May free the job. */
    void (*finish)(Job *job);
    int64_t unsliced_work; /* about how much the first run does before it can pause */
    uint64_t busy_ns;      /* added to by whoever runs it */
    Job *prev, *next;
};

typedef struct {
    Job *head;
} JobQueue;

void job_queue_push(JobQueue *queue, Job *job);
Job *job_queue_pop(JobQueue *queue);

/* Finishes the job if `done`, or else sends it to the back of the queue. */
void job_after_run(JobQueue *queue, Job *job, bool done);

/* Runs every job, and those that they queue, on this thread. */
void job_queue_drain(JobQueue *queue);
