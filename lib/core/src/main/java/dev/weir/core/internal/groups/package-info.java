/**
 * Reads groups and moves their offsets. The decisions are pure functions, apart from the requests.
 */
@NullMarked
package dev.weir.core.internal.groups;

import org.jspecify.annotations.NullMarked;
