package dev.waybill.insurance.hosts;

import dev.waybill.insurance.domain.Address;
import dev.waybill.insurance.domain.Form;
import dev.waybill.insurance.domain.Holding;
import dev.waybill.insurance.domain.Order;
import dev.waybill.insurance.domain.Verdict;
import dev.waybill.insurance.domain.Verdict.Outcome;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonReader;
import jakarta.json.JsonString;
import jakarta.json.spi.JsonProvider;
import java.io.StringReader;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Orders and verdicts as JSON, the same on the queues as on the line to a host. Readers throw on a wrong shape. */
public final class Wire {
    // Json's static methods search the class path for the provider on every call.
    private static final JsonProvider JSON = JsonProvider.provider();

    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
    private static final Pattern HALF_CHARACTER = Pattern.compile("\\p{Cs}");

    private Wire() {}

    public static JsonObjectBuilder object() {
        return JSON.createObjectBuilder();
    }

    public static JsonArrayBuilder array(Collection<?> items) {
        return JSON.createArrayBuilder(items);
    }

    public static JsonObject parse(String text) {
        try (JsonReader reader = JSON.createReader(new StringReader(text))) {
            return reader.readObject();
        }
    }

    public static JsonObjectBuilder json(Address address) {
        return object().add("street", address.street())
                .add("city", address.city())
                .add("state", address.state())
                .add("zip", address.zip());
    }

    public static JsonObjectBuilder json(Holding holding) {
        JsonObjectBuilder json = json(holding.address()).add("version", holding.version());
        return holding.plan() == null ? json : json.add("plan", holding.plan());
    }

    public static JsonObjectBuilder json(Order order) {
        return json(new Holding(order.version(), order.address(), order.plan()))
                .add("reference", order.reference())
                .add("memberId", order.memberId());
    }

    public static JsonObjectBuilder json(Verdict verdict) {
        JsonObjectBuilder json = object().add("outcome", verdict.outcome().name())
                .add("reason", verdict.reason())
                .add("plans", array(verdict.plans()));
        return verdict.holds() == null ? json : json.add("holds", json(verdict.holds()));
    }

    public static Order order(JsonObject json, boolean demo) {
        Holding wanted = holding(json);
        return new Order(
                json.getString("reference"),
                json.getString("memberId"),
                wanted.version(),
                wanted.address(),
                wanted.plan(),
                demo);
    }

    /** Reads a verdict, and makes the host's words fit the columns that will hold them. */
    public static Verdict verdict(JsonObject json) {
        Outcome outcome = Outcome.valueOf(json.getString("outcome"));
        Stream<JsonString> offered = json.containsKey("plans") && !json.isNull("plans") && outcome == Outcome.REFUSED
                ? json.getJsonArray("plans").getValuesAs(JsonString.class).stream()
                : Stream.empty();
        List<String> plans = offered.map(plan -> clip(plan.getString(), Form.LONGEST_PLAN))
                .filter(plan -> !plan.isEmpty())
                .limit(Verdict.MOST_PLANS)
                .toList();
        String reason = clip(json.getString("reason", ""), Verdict.LONGEST_REASON);
        return new Verdict(
                outcome,
                outcome == Outcome.APPLIED
                        ? ""
                        : reason.isEmpty() ? "A system turned it down and gave no reason." : reason,
                plans,
                json.get("holds") instanceof JsonObject holds ? holding(holds) : null);
    }

    private static Holding holding(JsonObject json) {
        Address address = new Address(
                clip(json.getString("street"), Form.LONGEST_STREET),
                clip(json.getString("city"), Form.LONGEST_CITY),
                clip(json.getString("state"), 2),
                clip(json.getString("zip"), 10));
        return new Holding(
                json.getJsonNumber("version").longValueExact(),
                address,
                json.get("plan") instanceof JsonString plan ? clip(plan.getString(), Form.LONGEST_PLAN) : null);
    }

    private static String clip(String text, int longest) {
        String tidy = Form.tidy(CONTROL.matcher(text).replaceAll(" "));
        // Cutting can leave half of a character at the end.
        return HALF_CHARACTER
                .matcher(tidy.substring(0, Math.min(longest, tidy.length())))
                .replaceAll("");
    }
}
