package dev.waybill.tests.samples.triggered;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Server;
import java.util.List;

/** An application whose trigger calls a CDI observer: its classes, and what must hold once it is deployed. */
public record Paging(Server server, String application) {
    public static final Class<?> SERVLET = Pages.class;

    public static Class<?>[] beans() {
        return new Class<?>[] {Pager.class, Switchboard.class};
    }

    public void assertItsObserverHandlesMessages() {
        get("call=nobody");
        get("call=late");

        awaitPages("early", "late");
        assertThat(get("list=pages.lost"))
                .startsWith("nobody from")
                .contains("The handler 'pager' threw", "nobody is on call");
    }

    public void awaitPages(String... texts) {
        List<String> expected = List.of(texts).stream()
                .map(text -> "hello " + text + " from app:" + application)
                .toList();
        await().atMost(Command.PATIENCE)
                .untilAsserted(() -> assertThat(get("list=paged").lines())
                        .as(() -> get("list=pages.lost"))
                        .containsExactlyElementsOf(expected));
    }

    public String get(String query) {
        return new Client(server.address())
                .get("/" + application + "/pages?" + query)
                .expect(200)
                .body();
    }
}
