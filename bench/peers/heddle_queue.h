#pragma once

#include "peer.h"

#include <heddle.h>

extern hd_queue *queue;
