/** Cuts lines, JSON, CSV and envelopes into records. Not API. */
@NullMarked
package dev.weir.tools.internal.read;

import org.jspecify.annotations.NullMarked;
