from training.prose.examples import gather

gather()
