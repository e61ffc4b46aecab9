package offer

import (
	"cmp"
	"encoding/json"
	"html"
	"slices"
	"strconv"
	"strings"
	"time"
)

// terms returns base with the price and availability that t gives.
func (g *graph) terms(t thing, base Offer, depth int) Offer {
	o := base
	// Two that differ make one that means nothing, which is safer than either.
	availability := t.texts("availability")
	for i := range availability {
		availability[i] = term(availability[i])
	}
	o.Availability = cmp.Or(strings.Join(slices.Compact(availability), ", "), base.Availability)
	o.Currency = cmp.Or(t.text("priceCurrency"), base.Currency)
	specs := slices.DeleteFunc(g.things(t, "priceSpecification", depth+1), func(spec thing) bool {
		return g.isOtherPrice(spec, depth) || g.isRestricted(spec, depth) || !isInForce(spec.text("validFrom"), "")
	})
	// A lone price is often left with a date that has passed.
	specs = prefer(specs, func(spec thing) bool {
		return spec["referenceQuantity"] == nil && isInForce("", spec.text("validThrough"))
	})
	if sale := slices.IndexFunc(specs, func(spec thing) bool { return term(spec.text("priceType")) == "SalePrice" }); sale > 0 {
		specs[0], specs[sale] = specs[sale], specs[0]
	}
	for _, source := range append([]thing{t}, specs...) {
		for _, property := range []string{"lowPrice", "price", "minPrice"} {
			if o.Price = html.UnescapeString(strings.Join(source.texts(property), "\n")); o.Price != "" {
				_, o.Exact = source[property].(json.Number)
				o.Currency = cmp.Or(source.text("priceCurrency"), o.Currency)
				o.Highest = cmp.Or(source.text("highPrice"), source.text("maxPrice"))
				o.Untaxed = slices.ContainsFunc(append(specs[:min(1, len(specs))], source), func(t thing) bool {
					return strings.EqualFold(t.text("valueAddedTaxIncluded"), "false")
				})
				return o
			}
		}
	}
	return o
}

// isOtherPrice reports whether a price specification is a list price, a unit price or a charge.
func (g *graph) isOtherPrice(spec thing, depth int) bool {
	if kind := term(spec.text("priceType")); kind != "" && kind != "SalePrice" && kind != "RegularPrice" {
		return true
	}
	return spec.is("DeliveryChargeSpecification", "PaymentChargeSpecification") || spec["billingDuration"] != nil || spec["priceComponentType"] != nil ||
		spec["referenceQuantity"] != nil && !slices.ContainsFunc(g.things(spec, "referenceQuantity", depth+1), isOneItem)
}

func isOneItem(quantity thing) bool {
	count, _ := strconv.ParseFloat(quantity.text("value"), 64)
	unit := strings.ToLower(cmp.Or(quantity.text("unitCode"), quantity.text("unitText")))
	return count == 1 && slices.Contains([]string{"", "c62", "ea", "h87", "nar", "pce", "each", "item", "piece", "unit"}, unit)
}

// open returns the offers of new goods that anyone can take up today, unless there are none: a flat is only for hire.
func (g *graph) open(offers []thing, depth int) []thing {
	offers = prefer(offers, func(t thing) bool { return !g.isRestricted(t, depth) })
	offers = prefer(offers, func(t thing) bool {
		return isInForce(t.text("validFrom"), cmp.Or(t.text("validThrough"), t.text("priceValidUntil")))
	})
	return prefer(offers, func(t thing) bool {
		return !slices.Contains([]string{"UsedCondition", "DamagedCondition", "RefurbishedCondition"}, term(t.text("itemCondition")))
	})
}

// prefer returns the items that pass the test, or all of them if none does.
func prefer[T any](items []T, test func(T) bool) []T {
	if !slices.ContainsFunc(items, test) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

// isRestricted reports whether an offer or a price is for members, for bulk orders or for hire.
func (g *graph) isRestricted(t thing, depth int) bool {
	return t["validForMemberTier"] != nil || term(t.text("businessFunction")) == "LeaseOut" ||
		slices.ContainsFunc(g.things(t, "eligibleQuantity", depth+1), func(quantity thing) bool {
			least, _ := strconv.ParseFloat(quantity.text("minValue"), 64)
			return least > 1
		})
}

// isInForce reports whether today is between two dates, either of which may be missing.
func isInForce(from, until string) bool {
	isDate := func(text string) bool {
		_, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
		return err == nil
	}
	// Such dates sort as text.
	today := time.Now().Format(time.DateOnly)
	return (!isDate(from) || from[:len(today)] <= today) && (!isDate(until) || until >= today)
}
