package dev.waybill.engine.configuration;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.api.trigger.Condition;
import dev.waybill.api.trigger.Rule;
import dev.waybill.engine.configuration.Key.Part;
import dev.waybill.engine.configuration.Key.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads keys. A name may hold dots, so a key is cut wherever what follows makes sense. */
final class Grammar {
    private static final Pattern KEY = Pattern.compile("waybill\\.(queue|topic|acl|trigger)\\.(.+)", CASE_INSENSITIVE);
    private static final Pattern QUOTED = Pattern.compile("\"(.+?)\"\\.(.+)");
    private static final Pattern SUBSCRIBER =
            Pattern.compile("subscriber\\.(.+)\\.(rule|owner|target)", CASE_INSENSITIVE);
    private static final Pattern HOLDS_SUBSCRIBER = Pattern.compile("\\.subscribers?(\\.|$)", CASE_INSENSITIVE);
    private static final Pattern HOLDS_RULE = Pattern.compile("\\.rules?\\d*(\\.|$)", CASE_INSENSITIVE);
    private static final Pattern OF_RULE = Pattern.compile("(?:rules?\\.?(\\d{1,6})\\.)?(.+)", CASE_INSENSITIVE);
    private static final Pattern GRANT = Pattern.compile("(allow|deny)\\.(.+)", CASE_INSENSITIVE);
    private static final Set<String> SETTINGS = QueueSettings.defaults().asMap().keySet();
    private static final List<String> TRIGGER_SETTINGS = Stream.<Object[]>of(
                    new String[] {"queue", "mode", "concurrency", "enabled"},
                    Condition.Kind.values(),
                    Rule.Action.values())
            .flatMap(Stream::of)
            .map(Object::toString)
            .toList();
    private static final int LONGEST_KEY = 1000;

    private Grammar() {}

    static Key read(String key) {
        List<Key> readings = readings(key);
        if (readings.size() > 1) {
            throw invalid("This could be about '%s' or '%s'. Put the name in double quotes"
                    .formatted(readings.get(0).name(), readings.get(1).name()));
        }
        return readings.get(0);
    }

    /** All that the key could mean, which is at least one thing. */
    static List<Key> readings(String key) {
        Matcher parts = KEY.matcher(key);
        if (key.length() > LONGEST_KEY || !parts.matches()) {
            throw invalid(
                    "There is no such key. Declarations are waybill.queues, waybill.topics, waybill.queue.NAME.SETTING,"
                            + " waybill.topic.NAME.SETTING, waybill.topic.NAME.subscriber.NAME.rule, waybill.acl.NAME.allow.RIGHT"
                            + " and waybill.trigger.NAME.SETTING");
        }
        Section section = Section.valueOf(parts.group(1).toUpperCase(Locale.ROOT));
        String rest = parts.group(2);
        Matcher quoted = QUOTED.matcher(rest);
        List<Key> readings = new ArrayList<>();
        if (quoted.matches()) {
            reading(section, quoted.group(1), quoted.group(2)).ifPresent(readings::add);
        }
        for (int dot = rest.indexOf('.'); dot >= 0 && !rest.startsWith("\""); dot = rest.indexOf('.', dot + 1)) {
            String name = rest.substring(0, dot);
            // Otherwise a slip in a subscriber's key would declare a topic, and a numbered rule a trigger.
            Pattern reserved = section == Section.TRIGGER ? HOLDS_RULE : HOLDS_SUBSCRIBER;
            if (section == Section.ACL || !reserved.matcher(name).find()) {
                reading(section, name, rest.substring(dot + 1)).ifPresent(readings::add);
            }
        }
        if (readings.isEmpty()) {
            throw invalid(whyNot(section, rest));
        }
        return readings;
    }

    private static Optional<Key> reading(Section section, String typedName, String ending) {
        String name = typedName.strip().equalsIgnoreCase(Acls.NODE) ? Acls.NODE : typedName.strip();
        if (section == Section.ACL) {
            Matcher grant = GRANT.matcher(ending);
            return grant.matches()
                    ? among(Stream.of(Right.values()).map(Right::toString), grant.group(2))
                            .map(right -> new Key(section, name, part(grant.group(1)), right))
                    : Optional.empty();
        }
        Matcher rule = OF_RULE.matcher(ending);
        if (section == Section.TRIGGER && rule.matches()) {
            String number = rule.group(1) == null ? "" : "rule." + rule.group(1) + ".";
            return among(TRIGGER_SETTINGS.stream(), rule.group(2))
                    .map(setting -> new Key(section, name.toLowerCase(Locale.ROOT), Part.SETTING, number + setting));
        }
        Matcher subscriber = SUBSCRIBER.matcher(ending);
        if (section == Section.TOPIC && subscriber.matches()) {
            String bare = subscriber.group(1).replaceFirst("^\"(.*)\"$", "$1").strip();
            return Optional.of(new Key(section, name, part(subscriber.group(2)), bare));
        }
        if (section == Section.TOPIC && ending.equalsIgnoreCase("subscribers")) {
            return Optional.of(new Key(section, name, Part.SUBSCRIBERS, ""));
        }
        return among(SETTINGS.stream(), ending)
                .or(() -> among(SETTINGS.stream(), "first" + ending)) // An MDB calls it retryDelay.
                .map(setting -> new Key(section, name, Part.SETTING, setting));
    }

    private static String whyNot(Section section, String rest) {
        String last = rest.substring(rest.lastIndexOf('.') + 1);
        if (section == Section.ACL) {
            return rest.matches("(?i).+\\.(allow|deny)\\.[^.]+")
                    ? "There is no right '" + last + "'. The rights are " + List.of(Right.values())
                    : "An ACL's key is waybill.acl.NAME.allow.RIGHT or waybill.acl.NAME.deny.RIGHT";
        }
        if (section == Section.TRIGGER) {
            return "A trigger's key is waybill.trigger.NAME.SETTING or waybill.trigger.NAME.rule.1.SETTING. The settings are "
                    + TRIGGER_SETTINGS;
        }
        if (HOLDS_SUBSCRIBER.matcher(rest).find() || last.equalsIgnoreCase("rule")) {
            return "A subscriber's keys are waybill.topic.NAME.subscriber.NAME.rule, .owner and .target";
        }
        return last.equals(rest)
                ? "A name must be followed by a setting. To give none, list it in waybill.queues or waybill.topics"
                : "There is no setting '" + last + "'. The settings are " + SETTINGS;
    }

    private static Optional<String> among(Stream<String> words, String typed) {
        String wanted = typed.replaceAll("[-_.\\s]", "");
        return words.filter(word -> word.replace("-", "").equalsIgnoreCase(wanted))
                .findFirst();
    }

    private static Part part(String word) {
        return Part.valueOf(word.toUpperCase(Locale.ROOT));
    }

    static WaybillException invalid(String message) {
        return new WaybillException(ErrorCode.INVALID_SETTING, message);
    }
}
