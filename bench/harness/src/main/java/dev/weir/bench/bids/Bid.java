package dev.weir.bench.bids;

/** One bid. Its text fields never need escaping. */
public record Bid(long auction, long bidder, long price, String channel, String url, long timeMs) {
  /** About 150 bytes. */
  public String toJson() {
    return "{\"auction\":"
        + auction
        + ",\"bidder\":"
        + bidder
        + ",\"price\":"
        + price
        + ",\"channel\":\""
        + channel
        + "\",\"url\":\""
        + url
        + "\",\"bid_time\":"
        + timeMs
        + "}";
  }
}
