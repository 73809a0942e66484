package schema

import "strconv"

// MaxGrade is the grade of university. Kindergarten is 0.
const MaxGrade = 13

// GradeRange writes a range of school grades, such as "2-3".
func GradeRange(lowest, highest int) string {
	return strconv.Itoa(lowest) + "-" + strconv.Itoa(highest)
}

// AgeRange writes the ages of the pupils in a range of grades, such as "7-9". First
// grade is for ages 6 to 7.
func AgeRange(lowest, highest int) string {
	if highest == MaxGrade {
		return strconv.Itoa(lowest+5) + "+"
	}
	return strconv.Itoa(lowest+5) + "-" + strconv.Itoa(highest+6)
}

// CEFR returns the name of a level of the coarse scale "cefr", or "" if there is none.
func CEFR(level int) string {
	names := [...]string{"A1", "A2", "B1", "B2", "C1", "C2"}
	if level < 1 || level > len(names) {
		return ""
	}
	return names[level-1]
}
