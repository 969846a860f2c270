#include "planner/job.h"

#include <stddef.h>
#include <utlist.h>

enum { DRAIN_SLICE = 1 << 16 };

void job_queue_push(JobQueue *queue, Job *job) {
    DL_APPEND(queue->head, job);
}

Job *job_queue_pop(JobQueue *queue) {
    Job *job = queue->head;
    if (job) {
        DL_DELETE(queue->head, job);
    }
    return job;
}

void job_after_run(JobQueue *queue, Job *job, bool done) {
    if (done) {
        job->finish(job);
    } else if (!job->may_resume || job->may_resume(job)) {
        job_queue_push(queue, job);
    }
}

void job_queue_drain(JobQueue *queue) {
    for (Job *job = job_queue_pop(queue); job; job = job_queue_pop(queue)) {
        int64_t work = DRAIN_SLICE;
        job_after_run(queue, job, job->run(job, &work));
    }
}
