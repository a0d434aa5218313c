package dev.weir.pipeline.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Cluster;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@WithKafka
class OtherClientVersionTest {
  @Test
  void readsWithoutLoadingTheBatchSource(Cluster cluster, TestTopics topics, @TempDir Path first)
      throws Exception {
    String topic = topics.create(1);
    topics.send(topic, "one", "two");
    Files.writeString(
        Files.createDirectory(first.resolve("kafka")).resolve("kafka-version.properties"),
        "version=4.1.0");
    var classPath = new ArrayList<>(List.of(first.toUri().toURL()));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }

    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try (var application = new WithoutBatchSource(classPath)) {
      Thread.currentThread().setContextClassLoader(application);
      Object count =
          application
              .loadClass(Application.class.getName())
              .getMethod("count", String.class, String.class)
              .invoke(null, cluster.bootstrapServers(), topic);
      assertThat(count).isEqualTo(2);
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }

  /** Runs on the other class path. */
  public static final class Application {
    private Application() {}

    public static int count(String address, String topic) {
      try (var source = RecordSource.open(Cluster.at(address), SourceKind.BATCH)) {
        source.assign(Logs.range(topic, 0, 2));
        return Logs.drain(source).size();
      }
    }
  }

  private static final class WithoutBatchSource extends URLClassLoader {
    WithoutBatchSource(List<URL> classPath) {
      super(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (name.contains(".source.fetch.")) {
        throw new ClassNotFoundException(name);
      }
      return super.findClass(name);
    }
  }
}
