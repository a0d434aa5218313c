package dev.weir.queue.internal.format;

import dev.weir.core.Cluster;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The client ids of a pool's consumers, from which the status tells the pools apart. */
public final class ClientIds implements Supplier<String> {
  private static final Pattern LANE = Pattern.compile(".*-(\\p{XDigit}{16})-\\d+");

  private final String base;
  private final String workerId =
      HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
  private final AtomicInteger count = new AtomicInteger();

  public ClientIds(Cluster cluster) {
    base = cluster.property("client.id").orElse("weir");
  }

  /** The pool that a client belongs to, if it is one of Weir's. */
  public static Optional<String> workerOf(String clientId) {
    Matcher lane = LANE.matcher(clientId);
    return lane.matches() ? Optional.of(lane.group(1)) : Optional.empty();
  }

  public String workerId() {
    return workerId;
  }

  @Override
  public String get() {
    return base + "-" + workerId + "-" + count.incrementAndGet();
  }
}
