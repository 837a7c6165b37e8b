package dev.waybill.api.admin;

import java.util.List;
import java.util.Set;
import java.util.SortedMap;

/**
 * Who may do what. A target is a queue's or a topic's name, a pattern ({@code orders.*} or {@code *}), or {@link #NODE}.
 * Each method needs {@code manage-acl} on its target; those that only read accept {@code read-audit} too. A change is
 * durable on return, and reaches consumers that are open.
 */
public interface Acls {
    /** The target of the rights that concern no one queue. */
    String NODE = "@node";

    /** The target's own entries, without those of the patterns that cover it. */
    List<AclEntry> get(String target);

    /** The entries of every target that has some, and that the caller may see. */
    SortedMap<String, List<AclEntry>> list();

    /** Replaces the target's entries. A queue's owner keeps every right that is not denied. */
    void set(String target, List<AclEntry> entries);

    /** Adds these rights to the principal's entry. */
    void add(String target, AclEntry entry);

    /** Takes these rights out of the principal's entry, whether they are allowed or denied there. */
    void remove(String target, String principal, Set<Right> rights);

    /** Whether the principal has the right, and which entry decides it. */
    Decision explain(String target, String principal, Right right);

    /** Everyone who has the right just now, with the reason. Company users show as the groups that let them in. */
    SortedMap<String, String> whoMay(String target, Right right);

    record Decision(boolean allowed, String reason) {}
}
