/** Shared by Weir's own modules. Not API. */
@NullMarked
package dev.weir.core.internal;

import org.jspecify.annotations.NullMarked;
