package dev.waybill.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;

/** Calls the sample {@code Ledger}, deployed as {@code ledger.war}. */
public record LedgerClient(URI server) {
    /** Leaves a transaction standing in the middle of its commit. Its connection is of no further use. */
    public void stall(String entry, String places) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(server.resolve("/ledger/?entry=" + entry + "&places=" + places))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(Command.PATIENCE)
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        var reply = HttpClient.newHttpClient().send(request, BodyHandlers.ofString());
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(202);
    }

    public String entries(String place) {
        return new Client(server).get("/ledger/?place=" + place).expect(200).body();
    }
}
