/** Sends records and accounts for each. Not API. */
@NullMarked
package dev.weir.tools.internal.produce;

import org.jspecify.annotations.NullMarked;
