"""Working from inside a school's learning management system (LMS), over LTI 1.3."""
