package dev.weir.bench.bids;

import dev.weir.bench.Expected;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** The right answers, worked out from the generator with no engine and no Kafka in between. */
public final class Totals {
  private record Group(long auction, long windowStartMs) {}

  private Totals() {}

  /** The count, sum and highest of each auction's prices. */
  public static Expected byAuction(Bids bids) throws IOException {
    var prices = new HashMap<Long, LongSummaryStatistics>();
    bids.forEach(bid -> add(prices, bid.auction(), bid));
    return Expected.of(
        prices.entrySet().stream()
            .map(group -> "{" + fields(group.getKey(), group.getValue()) + "}")
            .toList());
  }

  /** The same for each window. The one that holds the closing bids may stay open. */
  public static Expected byAuctionAndWindow(Bids bids, Duration size) throws IOException {
    var prices = new HashMap<Group, LongSummaryStatistics>();
    bids.forEach(
        bid ->
            add(
                prices,
                new Group(bid.auction(), bid.timeMs() - bid.timeMs() % size.toMillis()),
                bid));
    List<String> rows =
        prices.entrySet().stream()
            .filter(group -> group.getKey().windowStartMs() != bids.closingTimeMs())
            .map(
                group ->
                    "{\"window_start\":\"%s\",%s}"
                        .formatted(
                            Instant.ofEpochMilli(group.getKey().windowStartMs()),
                            fields(group.getKey().auction(), group.getValue())))
            .toList();
    String closing = Instant.ofEpochMilli(bids.closingTimeMs()).toString();
    return Expected.of(rows).ignoring(row -> row.path("window_start").asText().equals(closing));
  }

  private static <K> void add(Map<K, LongSummaryStatistics> prices, K group, Bid bid) {
    prices.computeIfAbsent(group, unused -> new LongSummaryStatistics()).accept(bid.price());
  }

  private static String fields(long auction, LongSummaryStatistics prices) {
    return "\"auction\":%s,\"bids\":%s,\"total\":%s,\"highest\":%s"
        .formatted(auction, prices.getCount(), prices.getSum(), prices.getMax());
  }
}
