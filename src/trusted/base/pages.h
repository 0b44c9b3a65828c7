// The pages of shared libraries.
#pragma once

// Unmaps those that large libraries have read from their files. Any that is used again comes back
// by itself. Ending the process would do the same, but its caller would wait 4 ms for that.
void pages_release_code(void);
