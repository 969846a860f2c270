#pragma once

/* Why a call did nothing. A call that fails leaves every object as it was. */
typedef enum {
    STATUS_OK,
    STATUS_NO_MEMORY,
    STATUS_OFF_MAP,
    STATUS_GOAL_OFF_MAP,
    STATUS_NO_SESSION,
    STATUS_TOO_MANY_SESSIONS,
    STATUS_STALE_VERSION,
    STATUS_OTHER_SIZE,
    STATUS_CLOSED,
} Status;
