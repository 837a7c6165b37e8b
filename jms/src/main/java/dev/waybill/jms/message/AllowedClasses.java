package dev.waybill.jms.message;

import java.io.InvalidClassException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** The classes that an ObjectMessage may hold: the JDK's values and collections, and the packages in one setting. */
final class AllowedClasses {
    static final String PROPERTY = "waybill.serialization.packages";
    static final String VARIABLE = "WAYBILL_SERIALIZATION_PACKAGES";

    private static final Pattern SEPARATORS = Pattern.compile("[,;\\s]+");
    private static final Pattern WILDCARD_ENDING = Pattern.compile("[.*]+$");
    private static final Pattern PRIMITIVE_ARRAY = Pattern.compile("\\[+[ZBCSIJFD]");
    private static final Pattern OBJECT_ARRAY = Pattern.compile("^\\[+L(.+);$");

    /** Each stands for its nested classes too. The locks are part of ConcurrentHashMap's serial form. */
    private static final Pattern JDK = Pattern.compile("""
            ( java\\.lang\\.(Object|Enum|String|StringBuffer|StringBuilder
                |Boolean|Character|Number|Byte|Short|Integer|Long|Float|Double)
            | java\\.io\\.Serializable
            | java\\.math\\.\\w+
            | java\\.net\\.URI
            | java\\.sql\\.(Date|Time|Timestamp)
            | java\\.time\\.[\\w.]+
            | java\\.util\\.(BitSet|Currency|Date|Locale|UUID
                |AbstractMap|Arrays|Collections|CollSer|ArrayDeque|ArrayList|LinkedList|Stack|Vector
                |EnumMap|HashMap|Hashtable|LinkedHashMap|Properties|TreeMap|EnumSet|HashSet|LinkedHashSet|TreeSet)
            | java\\.util\\.concurrent\\.(ConcurrentHashMap|CopyOnWriteArrayList|CopyOnWriteArraySet|TimeUnit)
            | java\\.util\\.concurrent\\.locks\\.(ReentrantLock|AbstractQueuedSynchronizer|AbstractOwnableSynchronizer)
            )(\\$\\w+)?
            """, Pattern.COMMENTS);

    private final List<String> packagePrefixes;

    /** Takes package names between commas, semicolons or spaces. Each includes its subpackages. */
    AllowedClasses(String packages) {
        packagePrefixes = SEPARATORS
                .splitAsStream(packages)
                .map(name -> WILDCARD_ENDING.matcher(name).replaceFirst(""))
                .filter(name -> !name.isEmpty())
                .map(name -> name + ".")
                .toList();
    }

    static AllowedClasses configured() {
        return new AllowedClasses(
                System.getProperty(PROPERTY, Objects.requireNonNullElse(System.getenv(VARIABLE), "")));
    }

    /** Judges by name, so that a refused class is never loaded. */
    void check(String className) throws InvalidClassException {
        if (PRIMITIVE_ARRAY.matcher(className).matches()) {
            return;
        }
        String element = OBJECT_ARRAY.matcher(className).replaceFirst("$1");
        if (!JDK.matcher(element).matches() && packagePrefixes.stream().noneMatch(element::startsWith)) {
            throw new InvalidClassException(
                    element,
                    "this class is not allowed. If you trust it, list its package in the system property " + PROPERTY
                            + " or the environment variable " + VARIABLE);
        }
    }
}
