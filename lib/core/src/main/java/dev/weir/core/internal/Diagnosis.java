package dev.weir.core.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.core.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.AuthenticationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out why a cluster does not answer, by taking a client's steps one at a time: reach the
 * port, log in, ask for the brokers' addresses, reach those. It contacts no other address.
 */
final class Diagnosis {
  /** What is wrong. It is fatal if no request can succeed. */
  record Finding(String message, boolean fatal) {}

  private static final Logger LOG = LoggerFactory.getLogger(Diagnosis.class);
  private static final Duration TIME_LIMIT = Duration.ofSeconds(6);
  private static final Duration GRACE = Duration.ofMillis(500);

  private final Cluster cluster;
  private final Security security;
  private final long deadlineNanos = System.nanoTime() + TIME_LIMIT.toNanos();

  private Diagnosis(Cluster cluster) {
    this.cluster = cluster;
    this.security = Security.of(cluster);
  }

  /** Completes within seven seconds, and is empty if it found nothing wrong. */
  static CompletableFuture<Optional<Finding>> start(Cluster cluster) {
    return inBackground(new Diagnosis(cluster)::examineCluster)
        .completeOnTimeout(
            Optional.of(new Finding(silent(cluster.bootstrapServers()), true)),
            TIME_LIMIT.plus(GRACE).toMillis(),
            MILLISECONDS)
        .exceptionally(
            failure -> {
              LOG.debug("Could not examine {}", cluster, failure);
              return Optional.empty();
            });
  }

  static String unknownHost(Address address) {
    return "The host '%s' is not known. Check its spelling, your DNS and your VPN."
        .formatted(address.host());
  }

  private Optional<Finding> examineCluster() {
    List<Address> addresses = Address.parseAll(cluster.bootstrapServers());
    List<Optional<Finding>> findings = inParallel(addresses, this::examine);
    // One address that works is enough for a client.
    return findings.stream()
        .filter(finding -> finding.filter(Finding::fatal).isEmpty())
        .findFirst()
        .orElse(findings.get(0));
  }

  private Optional<Finding> examine(Address address) {
    PortProbe.Reply reply = PortProbe.greet(address, timeLeft());
    return switch (reply) {
      case UNKNOWN_HOST -> fatal(unknownHost(address));
      case REFUSED ->
          fatal(
              ("Cannot reach Kafka at %s: nothing listens there. Check the address, or start a"
                      + " local cluster with: weir up")
                  .formatted(address));
      case UNREACHABLE ->
          fatal(
              ("Cannot reach Kafka at %s: the host does not answer. Check the address, your"
                      + " network and any firewall.")
                  .formatted(address));
      case SILENT -> fatal(silent(address.toString()));
      case HTTP -> fatal(notKafka(address, "a web server"));
      case OTHER -> fatal(notKafka(address, "another kind of server"));
      case KAFKA ->
          security.tls()
              ? fatal(
                  "%s does not use TLS on this port. Set security.protocol=%s, or use its TLS port."
                      .formatted(address, security.withTls(false)))
              : logIn(address);
      case TLS ->
          security.tls()
              ? logIn(address)
              : fatal(
                  "%s expects TLS. Set security.protocol=%s."
                      .formatted(address, security.sasl() ? "SASL_SSL" : "SSL or SASL_SSL"));
      // Some TLS servers hang up on plain text without an alert.
      case HUNG_UP -> security.tls() ? logIn(address) : fatal(hungUp(address));
    };
  }

  private Optional<Finding> logIn(Address address) {
    try (var broker = new BrokerProbe(cluster, address, deadlineNanos)) {
      Optional<List<Address>> advertised = broker.advertisedAddresses();
      if (advertised.isPresent()) {
        return reach(address, advertised.get());
      }
      List<String> mechanisms = security.sasl() ? List.of() : broker.saslMechanisms();
      if (!mechanisms.isEmpty()) {
        return fatal(
            "%s requires a SASL login. Set security.protocol=%s, sasl.mechanism (%s) and %s."
                .formatted(
                    address,
                    security.withSasl(true),
                    String.join(" or ", mechanisms),
                    "sasl.jaas.config"));
      }
      return fatal(timeLeft().isZero() ? silent(address.toString()) : hungUp(address));
    } catch (AuthenticationException e) {
      return fatal(KafkaErrors.authentication(cluster, e));
    }
  }

  private Optional<Finding> reach(Address bootstrap, List<Address> advertised) {
    List<Address> unreachable =
        inParallel(advertised, at -> Optional.of(at).filter(a -> !PortProbe.accepts(a, timeLeft())))
            .stream()
            .flatMap(Optional::stream)
            .toList();
    if (unreachable.isEmpty()) {
      return Optional.empty();
    }
    String message =
        ("%s answers, but it sends clients to %s, which cannot be reached from here. Check"
                + " that this broker is up, and its advertised.listeners.")
            .formatted(bootstrap, unreachable.get(0));
    return Optional.of(new Finding(message, unreachable.size() == advertised.size()));
  }

  private Duration timeLeft() {
    return Duration.ofNanos(Math.max(0, deadlineNanos - System.nanoTime()));
  }

  private static Optional<Finding> fatal(String message) {
    return Optional.of(new Finding(message, true));
  }

  private static String silent(String address) {
    return ("Cannot reach Kafka at %s: no answer came within %s. Check that this is a broker's port"
            + " and that the broker is running.")
        .formatted(address, Durations.format(TIME_LIMIT));
  }

  private static String notKafka(Address address, String what) {
    return "%s is %s, not a Kafka broker. Check the port: brokers usually listen on 9092."
        .formatted(address, what);
  }

  private static String hungUp(Address address) {
    return ("%s accepts a connection and closes it without an answer. Check that a running Kafka"
            + " broker is behind this port, and whether it needs another security.protocol.")
        .formatted(address);
  }

  private static <T> List<T> inParallel(List<Address> addresses, Function<Address, T> step) {
    List<CompletableFuture<T>> running =
        addresses.stream().map(address -> inBackground(() -> step.apply(address))).toList();
    return running.stream().map(CompletableFuture::join).toList();
  }

  /** Looking up a name cannot be interrupted, so each step has a thread that may be left behind. */
  private static <T> CompletableFuture<T> inBackground(Supplier<T> step) {
    return CompletableFuture.supplyAsync(
        step,
        task -> {
          var thread = new Thread(task, "weir-diagnosis");
          thread.setDaemon(true);
          thread.start();
        });
  }
}
