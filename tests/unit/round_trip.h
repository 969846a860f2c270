#pragma once

#include "api/desk.h"

/* The export of the desk's map loads at another desk, and exports the same there. */
void desk_assert_export_loads(Desk *desk);
