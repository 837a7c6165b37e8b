package dev.waybill.security.acl;

import dev.waybill.api.admin.Acls;
import java.util.ArrayList;
import java.util.List;

/** What an ACL can be attached to: a name, a pattern, or the node. */
public final class Targets {
    static final String EVERYTHING = "*";

    private Targets() {}

    public static boolean isPattern(String target) {
        return target.equals(EVERYTHING) || target.endsWith(".*");
    }

    /** The name itself, then each pattern that covers it, narrowest first. No pattern covers the node. */
    static List<String> covering(String name) {
        if (name.equals(Acls.NODE) || name.equals(EVERYTHING)) {
            return List.of(name);
        }
        List<String> targets = new ArrayList<>(List.of(name));
        int end = isPattern(name) ? name.length() - 3 : name.length();
        for (int dot = name.lastIndexOf('.', end); dot >= 0; dot = name.lastIndexOf('.', dot - 1)) {
            targets.add(name.substring(0, dot + 1) + EVERYTHING);
        }
        targets.add(EVERYTHING);
        return targets;
    }
}
