package dev.waybill.tests.samples.declared;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Server;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** An application that injects Waybill and declares its queues: its archives, and what must hold once it is deployed. */
public record Declared(Server server, String application) {
    public static final String PARCELS = """
            waybill.queue.parcels.EU.maxAttempts=2
            waybill.queue.parcels.EU.retry-delay=${parcels.delay:10ms}
            waybill.queue.parcels.EU.deadLetterQueue=parcels.lost
            waybill.acl.parcels.lost.allow.send=app:billing
            waybill.topic.tracking.subscriber.late.rule=delay > 60
            %other.waybill.queue.parcels.EU.maxAttempts=9
            """;

    private static final String FILE = "META-INF/microprofile-config.properties";

    public static WebArchive addTo(WebArchive war, String declarations) {
        return declaring(war, declarations).addClasses(Dispatch.class, Porter.class, Courier.class);
    }

    public static WebArchive declaring(WebArchive war, String declarations) {
        return war.addAsResource(new StringAsset(declarations), FILE);
    }

    /** Its WAR declares the queue {@code labels}. */
    public static EnterpriseArchive ear(String name, String declarations) {
        return ShrinkWrap.create(EnterpriseArchive.class, name + ".ear")
                .addAsModule(ShrinkWrap.create(JavaArchive.class, "beans.jar")
                        .addClasses(Porter.class, Courier.class)
                        .addAsResource(new StringAsset(declarations), FILE))
                .addAsModule(declaring(ShrinkWrap.create(WebArchive.class, name + ".war"), "waybill.queues=labels")
                        .addClass(Dispatch.class)
                        .addAsWebInfResource(new StringAsset(""), "beans.xml"));
    }

    public void assertItActsAsItselfOnAnyThread() {
        assertThat(get("/who")).isEqualTo("[app:X, app:X, app:X]".replace("X", application));
    }

    public void assertItsMdbFollowsTheDeclarationsAsItsOwnIdentity() {
        assertThat(get("/describe?name=parcels.EU"))
                .isEqualTo("app:" + application
                        + ": maxAttempts=2, firstRetryDelay=PT0.01S, deadLetterQueue=parcels.lost");
        assertThat(get("/subscribers?name=tracking")).contains("name=late, rule=delay > 60, owner=app:" + application);
        assertThat(get("/acl?name=parcels.lost")).contains("app:billing", "allow=[send]");

        assertThat(get("/send?name=parcels.EU")).isEqualTo("sent");

        await().atMost(Command.PATIENCE)
                .until(() -> get("/depth?name=parcels.lost").equals("1"));
        assertThat(get("/seen")).isEqualTo("[X X, X X]".replace("X", "app:" + application + "/courier"));
    }

    public String get(String path) {
        return new Client(server.address())
                .get("/" + application + "/declared" + path)
                .expect(200)
                .body();
    }
}
