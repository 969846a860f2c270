#pragma once
#include <stdlib.h>
#define TUNE(name, value) (__extension__({ static double v_##name = -1; if (v_##name < 0) { const char *e = getenv("T_" #name); v_##name = e ? atof(e) : (value); } v_##name; }))
