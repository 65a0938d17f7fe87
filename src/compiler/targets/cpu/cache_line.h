#pragma once

enum { CACHE_LINE = 64 }; // bytes
