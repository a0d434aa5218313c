/** The engine's input: seeded bids in an auction, after the Nexmark benchmark. */
@NullMarked
package dev.weir.bench.bids;

import org.jspecify.annotations.NullMarked;
