/* A channel to the library in this process, on a simulated clock. */
#pragma once

#include "api/desk.h"
#include "scripts/simulator/channel.h"

typedef struct {
    Channel channel;
    Desk desk;
} LocalChannel;

/* It must not move. */
void local_channel_open(LocalChannel *local);
void local_channel_close(LocalChannel *local);
