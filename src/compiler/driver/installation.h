#pragma once

// A path in the tree that this heddle-cc stands in. The build tree and an installed one have the same layout.
const char *installed_path(const char *relative);
