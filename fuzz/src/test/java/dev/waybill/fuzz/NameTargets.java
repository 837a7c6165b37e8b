package dev.waybill.fuzz;

import static dev.waybill.api.ErrorCode.INVALID_NAME;
import static dev.waybill.api.ErrorCode.INVALID_SETTING;
import static dev.waybill.api.ErrorCode.NOT_SUPPORTED;
import static dev.waybill.api.ErrorCode.NO_SUCH_DESTINATION;
import static dev.waybill.api.ErrorCode.TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Quantities;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.engine.catalogue.DestinationNames;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.network.Node;
import dev.waybill.engine.network.member.Addresses;
import dev.waybill.security.Principal;
import dev.waybill.security.acl.Subject;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What people type: names, addresses and quantities. */
public final class NameTargets {
    private static final int SIZE = 65_536;

    private NameTargets() {}

    public static Target<?> queues() {
        Node node = Node.central();
        String guid = node.parts()
                .own()
                .key()
                .key()
                .certificate()
                .getSubjectX500Principal()
                .getName()
                .replaceAll(".*CN=([^,]+).*", "$1");
        return Target.of(
                        input -> resolve(node.resolver(), Stretch.text(input, SIZE)),
                        INVALID_NAME,
                        NO_SUCH_DESTINATION,
                        NOT_SUPPORTED,
                        TOO_LARGE)
                .seeds(
                        "orders",
                        "orders;journal",
                        "orders; exclusive",
                        "news;subscriber;s",
                        "orders@branch",
                        "orders@central",
                        "system$;00000001@branch",
                        "system$;deadletter",
                        ".\\private$\\orders",
                        "central\\private$\\orders\\journal$",
                        ".\\xactdeadletter$",
                        "Label:orders",
                        "FormatName:DIRECT=OS:branch\\private$\\orders,DIRECT=TCP:127.0.0.1\\private$\\orders",
                        "FormatName:DIRECT=HTTP://localhost:80/msmq/private$/orders",
                        "FormatName:DIRECT=OS:.\\system$;deadxact",
                        "FormatName:MACHINE={" + guid + "};journal",
                        node.engine().describe(Principal.OWNER, "orders").formatName(),
                        "a« »b");
    }

    private static Object resolve(Resolver resolver, String name) {
        return name.contains(",")
                ? resolver.toSend(Principal.OWNER, Address.queue(name))
                : resolver.toRead(Principal.OWNER, name);
    }

    public static Target<?> others() {
        return Target.anyOf(
                Target.of(input -> Principal.parse(Stretch.text(input, SIZE)), INVALID_NAME)
                        .writtenBy(principal -> principal.name().getBytes(UTF_8))
                        .then(principal -> Subject.of(principal, Set.of()))
                        .then(principal -> Principal.databaseRoleIn(principal.name()))
                        .seeds(
                                "Alice",
                                "app:shop/relay",
                                "sso:a@b.c",
                                "db:%41b",
                                "system:owner",
                                "remote-sso:a@branch",
                                "app:x/y@branch"),
                Target.of(input -> Addresses.checked(Stretch.text(input, SIZE)), INVALID_SETTING, TOO_LARGE)
                        .writtenBy(address -> address.getBytes(UTF_8))
                        .then(Addresses::hostOf)
                        .then(address -> {
                            if (!Addresses.hostOf(address).isEmpty()) {
                                Addresses.transferAt(address);
                            }
                        })
                        .seeds(
                                "HTTPS://Central.example:8080/waybill/api/",
                                "http://[::1]/x",
                                "http://central/x//api/api",
                                "mailto:a@b.example"),
                Target.of(
                                input -> {
                                    String name = Stretch.text(input, SIZE);
                                    DestinationNames.checkTarget(name);
                                    return DestinationNames.numberIn(name);
                                },
                                INVALID_NAME)
                        .seeds("orders.*", "orders@branch", "system$;0000000a@branch"),
                quantity(Quantities::bytes).seeds("64 KiB", "unlimited"),
                quantity(Quantities::duration).seeds("5m", "999999999999d", "P1DT5M1.5S"),
                quantity(Quantities::flag).seeds("on"),
                Target.of(input -> QueueSettings.parse(settings(input)), INVALID_SETTING)
                        .seeds(
                                "max-attempts=3\nretryDelay=1s\nmaxBytes=1g\nrecipients=a,b\nlabel=x\ncategory={55ee8f32-cce9-11cf-b108-0020afd61ce9}"),
                Target.of(input -> Trigger.parse("t", settings(input)), INVALID_SETTING)
                        .seeds(
                                "queue=q\nmode=peek\nconcurrency=2\nenabled=on\nrule.1.forward=x\nrule.1.label-contains=y"));
    }

    private static Target<?> quantity(Function<String, Object> reader) {
        return new Target<>(
                input -> reader.apply(Stretch.text(input, SIZE)),
                e -> e instanceof IllegalArgumentException && e.getMessage().startsWith("needs "));
    }

    private static Map<String, String> settings(byte[] input) {
        return Stretch.text(input, SIZE)
                .lines()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[pair.length - 1], (first, next) -> next));
    }
}
