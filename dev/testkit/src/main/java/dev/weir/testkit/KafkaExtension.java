package dev.weir.testkit;

import dev.weir.core.Cluster;
import dev.weir.local.LocalKafka;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Keeps one cluster in JUnit's root store, which closes it when the run ends. */
final class KafkaExtension implements ParameterResolver {
  private static final Map<Class<?>, Function<Shared, Object>> PARAMETERS =
      Map.of(
          Cluster.class, shared -> shared.kafka.cluster(),
          TestTopics.class, shared -> shared.topics,
          LocalKafka.class, shared -> shared.kafka);

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return PARAMETERS.containsKey(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Shared shared =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.create(KafkaExtension.class))
            .getOrComputeIfAbsent(Shared.class, unused -> new Shared(), Shared.class);
    return Objects.requireNonNull(PARAMETERS.get(parameter.getParameter().getType())).apply(shared);
  }

  @SuppressWarnings("deprecation") // JUnit before 5.13 closes only a CloseableResource.
  private static final class Shared
      implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    final LocalKafka kafka =
        LocalKafka.builder().tls().user(WithKafka.USER, WithKafka.PASSWORD).start();
    final TestTopics topics = TestTopics.on(kafka.cluster());

    @Override
    public void close() {
      try (kafka) {
        topics.close();
      }
    }
  }
}
