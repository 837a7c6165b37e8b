/** What the set-up of a Payara Server domain and its lifecycle module both know. */
@NullMarked
package dev.waybill.domain;

import org.jspecify.annotations.NullMarked;
