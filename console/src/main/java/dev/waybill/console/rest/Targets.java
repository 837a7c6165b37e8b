package dev.waybill.console.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.console.json.Fields;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads and writes the path and query of a request. */
public final class Targets {
    public static final String BASE = "/waybill/api";

    /** In a path, stands for the query's parameter of the same name. Servers refuse or rewrite a slash or dots there. */
    public static final String SEE_QUERY = "-";

    private Targets() {}

    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    static List<String> segments(String target) {
        return Stream.of(target.split("\\?", 2)[0].split("/"))
                .filter(segment -> !segment.isEmpty())
                .map(segment -> decode(segment.replace("+", "%2B")))
                .toList();
    }

    static Map<String, String> query(String target) {
        Map<String, String> parameters = new LinkedHashMap<>();
        String[] parts = target.split("\\?", 2);
        for (String pair : (parts.length == 2 ? parts[1] : "").split("&", -1)) {
            String[] halves = pair.split("=", 2);
            if (!pair.isEmpty()
                    && parameters.put(decode(halves[0]), halves.length == 2 ? decode(halves[1]) : "") != null) {
                throw Problem.badRequest("The parameter " + Fields.quote(halves[0]) + " is given twice");
            }
        }
        return parameters;
    }

    private static String decode(String encoded) {
        try {
            String text = URLDecoder.decode(encoded, UTF_8);
            if (text.indexOf('\uFFFD') < 0) {
                return text;
            }
        } catch (IllegalArgumentException malformed) {
            // Refused below.
        }
        throw Problem.badRequest(Fields.quote(encoded) + " is not percent-encoded UTF-8");
    }
}
