#pragma once

#include "peer.h"

extern cudaStream_t stream;
