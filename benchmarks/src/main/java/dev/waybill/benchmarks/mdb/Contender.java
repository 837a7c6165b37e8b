package dev.waybill.benchmarks.mdb;

import dev.waybill.benchmarks.Samples;
import dev.waybill.benchmarks.ServerProcess;
import dev.waybill.benchmarks.mdb.deployed.Names;
import dev.waybill.store.postgres.testing.TestDatabase;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One provider's server, with the MDB of one shape. */
final class Contender implements AutoCloseable {
    private static final int FIRST_BACKLOG = 1000;
    private static final int LARGEST_BACKLOG = 150_000;

    final Provider provider;
    final Samples rates = new Samples();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Shape shape;
    private final @Nullable TestDatabase database;
    private final ServerProcess server;
    private double lastRate;
    private long handled;

    /** Artemis runs under {@code waybill serve} too, so that the server's and the data source's settings are the same. */
    Contender(Provider provider, Shape shape, int concurrency, Path folder, @Nullable TestDatabase database)
            throws IOException, InterruptedException {
        this.provider = provider;
        this.shape = shape;
        this.database = database;
        List<String> options = new ArrayList<>();
        if (!provider.isWaybill()) {
            options.add("--deploy=" + Archives.artemisAdapter(folder, provider.artemisTuning(shape)));
        }
        options.add("--deploy=" + Archives.application(folder, provider, shape, concurrency));
        Map<String, String> settings = new HashMap<>();
        if (database != null) {
            database.sql("CREATE TABLE handled (number integer NOT NULL)");
            settings.put("WAYBILL_JDBC_DRIVERS", Archives.postgresDriver().toString());
            settings.put("WAYBILL_DATASOURCE_MEASURED_JNDI", Names.DATA_SOURCE);
            settings.put("WAYBILL_DATASOURCE_MEASURED_URL", database.server().url(database.name()));
            settings.put("WAYBILL_DATASOURCE_MEASURED_USER", TestDatabase.OWNER);
            settings.put("WAYBILL_DATASOURCE_MEASURED_PASSWORD", TestDatabase.PASSWORD);
        }
        server = new ServerProcess(folder, options, settings);
    }

    /** Drains backlogs until that alone has taken {@code seconds}. */
    void warmUp(double seconds, double secondsEach) throws IOException, InterruptedException {
        double spent = 0;
        do {
            spent += drain(secondsEach);
        } while (spent < seconds);
    }

    void measure(double seconds) throws IOException, InterruptedException {
        drain(seconds);
        rates.add(lastRate);
    }

    @Override
    public void close() {
        server.close();
    }

    /** Drains a backlog that the last rate would clear in {@code seconds}, and returns the seconds that it took. */
    private double drain(double seconds) throws IOException, InterruptedException {
        int messages = (int) Math.max(FIRST_BACKLOG, Math.min(LARGEST_BACKLOG, lastRate * seconds));
        HttpResponse<String> answer = http.send(
                HttpRequest.newBuilder(server.uri("/measured/trial?messages=" + messages + "&sends=" + shape.sends()))
                        .POST(HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (answer.statusCode() != HttpURLConnection.HTTP_OK) {
            throw new IllegalStateException(provider.name() + " failed: " + answer.body() + server.output());
        }
        handled += messages;
        if (database != null) {
            requireOneRowEach(database);
        }
        double took = Long.parseLong(answer.body()) / 1e9;
        lastRate = messages / took;
        return took;
    }

    private void requireOneRowEach(TestDatabase database) {
        String found = database.sql(
                        "SELECT concat_ws(' ', count(*), count(DISTINCT number), min(number), max(number)) FROM handled")
                .get(0);
        if (!found.equals("%d %d 0 %d".formatted(handled, handled, handled - 1))) {
            throw new IllegalStateException("%s handled %d messages, but the rows, distinct rows, least and most are %s"
                    .formatted(provider.name(), handled, found));
        }
    }
}
