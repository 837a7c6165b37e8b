package dev.waybill.engine.trigger;

import dev.waybill.security.Names;
import java.util.Locale;
import java.util.Set;

/**
 * A webhook of the server's configuration.
 *
 * @param name {@linkplain #fold folded}
 * @param allowed whose triggers may post to it, written as in an ACL. Its host trusts what comes with the server's secret
 */
public record Webhook(String name, Set<String> allowed, Outlet outlet) {
    /** A variable's name has no case and one separator, so neither counts. */
    public static String fold(String typed) {
        return Names.fold(typed).replaceAll("[._]", "-");
    }

    /** The variable that holds one of a webhook's settings. */
    public static String variable(String name, String setting) {
        return ("waybill-webhook-" + name + "-" + setting).replace('-', '_').toUpperCase(Locale.ROOT);
    }
}
