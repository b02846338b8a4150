//! The headers that `#include <…>` finds. They are ordinary C, for x86-64 Linux.

/// Each name with its text.
pub(crate) const HEADERS: &[(&str, &str)] = &[
    ("<predefined>", include_str!("include/predefined.h")),
    ("<machine>", include_str!("include/machine.h")),
    // The checker knows SysY's library without a header.
    ("<sylib.h>", ""),
    ("<assert.h>", include_str!("include/assert.h")),
    ("<ctype.h>", include_str!("include/ctype.h")),
    ("<errno.h>", include_str!("include/errno.h")),
    ("<float.h>", include_str!("include/float.h")),
    ("<inttypes.h>", include_str!("include/inttypes.h")),
    ("<limits.h>", include_str!("include/limits.h")),
    ("<math.h>", include_str!("include/math.h")),
    ("<stdalign.h>", include_str!("include/stdalign.h")),
    ("<stdarg.h>", include_str!("include/stdarg.h")),
    ("<stdbool.h>", include_str!("include/stdbool.h")),
    ("<stddef.h>", include_str!("include/stddef.h")),
    ("<wchar.h>", include_str!("include/stddef.h")),
    ("<stdint.h>", include_str!("include/stdint.h")),
    ("<stdio.h>", include_str!("include/stdio.h")),
    ("<stdlib.h>", include_str!("include/stdlib.h")),
    ("<malloc.h>", include_str!("include/stdlib.h")),
    ("<stdnoreturn.h>", include_str!("include/stdnoreturn.h")),
    ("<string.h>", include_str!("include/string.h")),
    ("<strings.h>", include_str!("include/string.h")),
    ("<memory.h>", include_str!("include/string.h")),
    ("<time.h>", include_str!("include/time.h")),
];
