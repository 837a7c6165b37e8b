/** Members, address changes and call-backs, and the rules between them. Nothing here needs a container. */
@NullMarked
package dev.waybill.insurance.domain;

import org.jspecify.annotations.NullMarked;
