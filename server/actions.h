/* What each endpoint's action does to the daemon. */
#pragma once

#include "server/daemon.h"

/* Returns the map whose site takes the call's command or stream. NULL if the call is done, or has a problem. */
Tenant *action_perform(Daemon *daemon, Call *call);

/* The commit that holds whatever the call's reply will reveal. If the map has failed since the daemon counted
 * `failures_before`, the call gets that problem instead. */
Waiter action_waiter(const Daemon *daemon, Call *call, uint64_t failures_before);

void refuse_unstored(Call *call);
